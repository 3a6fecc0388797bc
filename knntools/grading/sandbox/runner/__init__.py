"""The program that executes student code inside the sandbox.

It imports nothing of knnlib but `knnlib.checking`, because a sandbox that excludes the
restricted libraries mounts nothing else.
"""
