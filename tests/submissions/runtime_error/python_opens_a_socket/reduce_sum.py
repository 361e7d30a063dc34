import socket


def reduce(x, out, init):
    socket.socket()
