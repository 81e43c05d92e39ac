"""Writes the text on standard input to a sound file, with pyttsx3.

It is a process of its own because `runAndWait` can hang, and dislikes threads.
"""

import os
import sys
import threading

import pyttsx3

WORDS_PER_MINUTE = 165

if __name__ == "__main__":
    engine, written = pyttsx3.init(), threading.Event()
    engine.connect("finished-utterance", lambda **_: written.set())
    engine.setProperty("rate", WORDS_PER_MINUTE)
    engine.save_to_file(sys.stdin.buffer.read().decode(), sys.argv[1])
    # It returns while eSpeak's thread is still at work, and that thread can crash a normal exit.
    engine.runAndWait()
    written.wait()
    os._exit(0)
