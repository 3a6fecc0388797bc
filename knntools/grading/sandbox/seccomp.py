"""A seccomp filter that restricts student code to one process, with no sockets.

Resource limits are not sufficient: RLIMIT_NPROC does not apply to root, and RLIMIT_AS applies to
each process separately and not to shared memory.
"""

import errno
import platform
import struct
from typing import NamedTuple


class _Architecture(NamedTuple):
    """The constants of one CPU architecture, from linux/audit.h and asm/unistd.h."""

    audit_arch: int
    clone_syscall: int
    denied_syscalls: dict[str, int]


class _Instruction(NamedTuple):
    """A classic BPF instruction. A jump offset is the number of instructions to skip."""

    opcode: int
    operand: int
    jump_if_true: int = 0
    jump_if_false: int = 0


_ARCHITECTURES = {
    "x86_64": _Architecture(0xC000003E, 56, {
        "fork": 57, "vfork": 58, "socket": 41, "shmget": 29, "semget": 64, "msgget": 68,
        "memfd_create": 319, "add_key": 248, "request_key": 249, "keyctl": 250,
    }),
    "aarch64": _Architecture(0xC00000B7, 220, {
        "socket": 198, "shmget": 194, "semget": 190, "msgget": 186,
        "memfd_create": 279, "add_key": 217, "request_key": 218, "keyctl": 219,
    }),
}  # fmt: skip
# These fail with ENOSYS, so that callers fall back to older system calls, as on an old kernel.
_UNIMPLEMENTED_SYSCALLS = {"clone3": 435, "io_uring_setup": 425, "memfd_secret": 447}

_BPF_LOAD, _BPF_JEQ, _BPF_JGE, _BPF_JSET, _BPF_RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_SYSCALL_OFFSET, _ARCH_OFFSET, _FIRST_ARGUMENT_OFFSET = 0, 4, 16  # in struct seccomp_data
_SECCOMP_RET_ALLOW, _SECCOMP_RET_ERRNO = 0x7FFF0000, 0x00050000
_CLONE_THREAD, _X32_SYSCALL_BIT = 0x10000, 0x40000000

_ALLOW = _Instruction(_BPF_RETURN, _SECCOMP_RET_ALLOW)
_RETURN_EPERM = _Instruction(_BPF_RETURN, _SECCOMP_RET_ERRNO | errno.EPERM)
_RETURN_ENOSYS = _Instruction(_BPF_RETURN, _SECCOMP_RET_ERRNO | errno.ENOSYS)


def build_syscall_filter() -> bytes | None:
    """Return the filter as a classic BPF program, or None on an unsupported architecture."""
    if (architecture := _ARCHITECTURES.get(platform.machine())) is None:
        return None
    # Deny the other ABIs of this CPU, whose system calls have other numbers.
    program = [
        _Instruction(_BPF_LOAD, _ARCH_OFFSET),
        _Instruction(_BPF_JEQ, architecture.audit_arch, jump_if_true=1),
        _RETURN_EPERM,
        _Instruction(_BPF_LOAD, _SYSCALL_OFFSET),
        _Instruction(_BPF_JGE, _X32_SYSCALL_BIT, jump_if_false=1),
        _RETURN_EPERM,
    ]
    for number in architecture.denied_syscalls.values():
        program += [_Instruction(_BPF_JEQ, number, jump_if_false=1), _RETURN_EPERM]
    for number in _UNIMPLEMENTED_SYSCALLS.values():
        program += [_Instruction(_BPF_JEQ, number, jump_if_false=1), _RETURN_ENOSYS]
    # Allow clone only if it creates a thread, and allow every remaining system call.
    program += [
        _Instruction(_BPF_JEQ, architecture.clone_syscall, jump_if_false=3),
        _Instruction(_BPF_LOAD, _FIRST_ARGUMENT_OFFSET),
        _Instruction(_BPF_JSET, _CLONE_THREAD, jump_if_true=1),
        _RETURN_EPERM,
        _ALLOW,
    ]
    return b"".join(
        struct.pack("HBBI", opcode, jump_if_true, jump_if_false, operand)
        for opcode, operand, jump_if_true, jump_if_false in program
    )
