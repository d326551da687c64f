"""The other end of a live process's socket, played badly.

live_peer.py PID ask WORDS     sends them, and prints the kinds of messages until the process hangs up
live_peer.py PID stall         begins, prints a line, and then goes on asking without ever reading
live_peer.py PID crowd         connects until it is told that there is no room, prints a line and waits
live_peer.py PID pose          listens under the name that PID would have, prints a line and waits
live_peer.py PID lurk          listens as a reader of PID, and prints what the first process sends
live_peer.py PID call          connects to a reader of PID, and prints a line

It prints "refused" if it may not connect. With SOCKET_FILES set, the sockets are files.
"""

import os
import select
import socket
import struct
import sys
import time

pid, role = sys.argv[1:3]


def address(name):
    return "/tmp/" + name.replace("/", "-") if "SOCKET_FILES" in os.environ else "\0" + name


def reader_name():
    with open(f"/proc/{pid}/stat", encoding="latin-1") as stat:
        return f"libmcount/reader/{pid}.{stat.read().rpartition(')')[2].split()[19]}/0"


def connect(name=f"libmcount/process/{pid}/"):
    shown = " " + address(name).replace("\0", "@")
    with open("/proc/net/unix", encoding="latin-1") as listing:
        whole = next(line.split()[-1] for line in listing if shown in line)
    channel = socket.socket(socket.AF_UNIX)
    channel.settimeout(60)
    try:
        channel.connect(whole.replace("@", "\0"))
    except PermissionError:
        print("refused")
        sys.exit()
    return channel


def receive(channel):
    try:
        header = channel.recv(8, socket.MSG_WAITALL)
    except ConnectionResetError:
        return ""
    if not header:
        return ""
    kind, size = struct.unpack("=II", header)
    while size:
        size -= len(channel.recv(size))
    return chr(kind)


def send(channel, words):
    try:
        channel.sendall(words.encode())
    except (BrokenPipeError, ConnectionResetError):
        pass


def listen(name):
    listener = socket.socket(socket.AF_UNIX)
    os.umask(0)
    listener.bind(address(name))
    listener.listen()
    print("listening", flush=True)
    return listener


def print_all(channel):
    print("".join(iter(lambda: receive(channel), "")) or "nothing", flush=True)


if role == "ask":
    channel = connect()
    send(channel, sys.argv[3])
    print_all(channel)
elif role == "stall":
    channel = connect()
    send(channel, "B")
    print(receive(channel), flush=True)
    hang_up = select.poll()
    hang_up.register(channel, 0)
    while not hang_up.poll(50):
        send(channel, "P")
    print("let go")
elif role == "crowd":
    channels = []
    while not channels or receive(channels[-1]) == "B":
        channels.append(connect())
        send(channels[-1], "B")
    print(len(channels) - 1, flush=True)
    while True:
        time.sleep(0.5)
        for channel in channels:
            send(channel, "C")
elif role == "pose":
    listener = listen(f"libmcount/process/{pid}/1")
    while True:
        channel = listener.accept()[0]
        send(channel, "B\0\0\0\0\0\0\0")
elif role == "lurk":
    print_all(listen(reader_name()).accept()[0])
elif role == "call":
    connect(reader_name())
    print("connected")
