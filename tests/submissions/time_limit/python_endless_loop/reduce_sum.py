def reduce(x, out, init):
    while True:
        pass
