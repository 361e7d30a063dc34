import subprocess


def reduce(x, out, init):
    subprocess.run(["sleep", "1000"])
