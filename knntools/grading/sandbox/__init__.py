"""Execute student code in an isolated process, within limits on time and memory.

1. `session` is the interface: it executes statements, and restarts the runner after a crash.
2. `process` starts one runner, sends it requests, and enforces `limits` with `clock`.
3. `bubblewrap` and `seccomp` define which files and system calls the runner can use.
4. `runner` is the program inside the sandbox.
"""
