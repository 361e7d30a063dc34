"""Runs the referee in this interpreter. Usage: python opjudge_referee LIBSTDC++ LIBRARY DEVICE [ADDRESS]."""

import ctypes
import os
import signal
import sys

# Before any thread starts, so that it stays pending for whoever waits for a runner to stop.
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
if len(sys.argv) == 4:
    os.dup2(1, 2)
# A small tensor in a part of a large block would keep all of the block from the runner.
os.environ.setdefault("PYTORCH_CUDA_ALLOC_CONF", "max_split_size_mb:512")
# The more work queues a GPU has in all, the longer its driver takes to start a runner. A referee needs two.
os.environ.setdefault("CUDA_DEVICE_MAX_CONNECTIONS", "2")
sys.path[0] = os.path.dirname(sys.path[0])
sys.dont_write_bytecode = True  # opjudge's own folder is no place for it
from opjudge_tasks.libstdcxx import load_newer_libstdcxx  # noqa: E402
from opjudge_tasks.openmp import remove_openmp_registration  # noqa: E402

load_newer_libstdcxx(sys.argv[1])
from opjudge_referee.questions import Questions  # noqa: E402

remove_openmp_registration()
library = ctypes.CDLL(sys.argv[2])
questions = Questions()
sys.dont_write_bytecode = False  # a runner cannot, and would compile anew what a problem imports from PyTorch


def answer(question: bytes) -> None:
    library.opjudge_set_answer(questions.answer(question))


answerer = ctypes.CFUNCTYPE(None, ctypes.c_char_p)(answer)
library.opjudge_set_answerer(answerer)
arguments = (ctypes.c_char_p * len(sys.argv[2:]))(*map(os.fsencode, sys.argv[2:]))
library.main(len(arguments), arguments)
