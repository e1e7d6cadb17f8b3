"""A right echo server with a thread for each client, and a queue of only five."""
import contextlib
import socket
import sys
import threading
import time


def echo(conn):
    with contextlib.suppress(OSError), conn:
        while data := conn.recv(4096):
            conn.sendall(data)


host, port = sys.argv[2].split(":")
listener = socket.create_server((host, int(port)), backlog=5)
print("listening on %s:%d" % listener.getsockname(), flush=True)
while True:
    try:
        threading.Thread(target=echo, args=listener.accept()[:1]).start()
    except OSError:
        time.sleep(0.2)
