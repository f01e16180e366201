"""Fits one peer to one split, in an environment that has no Lexiscope. `regression.py` runs it, with JSON both ways."""

import json
import sys
import time

import numpy as np

FUNCTIONS = ("add", "sub", "mul", "div", "sin", "cos", "log", "sqrt")


def gplearn(seed):
    from gplearn.genetic import SymbolicRegressor

    return SymbolicRegressor(function_set=FUNCTIONS, random_state=seed)


def operon(seed):
    from pyoperon.sklearn import SymbolicRegressor

    symbols = ",".join([*FUNCTIONS, "constant", "variable"])
    return SymbolicRegressor(allowed_symbols=symbols, max_evaluations=500_000, n_threads=1, random_state=seed)


def main():
    job = json.load(sys.stdin)
    peer = {"gplearn": gplearn, "operon": operon}[job["system"]](job["seed"])
    inputs, answers, held_out = (np.array(job[key], order="F") for key in ("inputs", "answers", "held_out"))
    began = time.process_time()
    peer.fit(inputs, answers)
    seconds = time.process_time() - began
    print(json.dumps({"outputs": peer.predict(held_out).tolist(), "seconds": seconds}))


if __name__ == "__main__":
    main()
