"""Listens on the sandbox's own loopback, hands that socket to the gateway outside, and becomes the scanner."""

import os
import signal
import socket
import sys

if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", int(sys.argv[1])), backlog=1024) as listener:
        line = socket.socket(fileno=os.dup(0))
        socket.send_fds(line, [b"."], [listener.fileno()])
    # The gateway closes the line when the app is ready.
    line.recv(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execvp(sys.argv[2], sys.argv[2:])
