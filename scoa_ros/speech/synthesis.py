"""Writes the text on standard input to a sound file, with pyttsx3.

It is a process of its own because `runAndWait` can hang, and dislikes threads.
"""

import sys

import pyttsx3

WORDS_PER_MINUTE = 165

if __name__ == "__main__":
    engine = pyttsx3.init()
    engine.setProperty("rate", WORDS_PER_MINUTE)
    engine.save_to_file(sys.stdin.buffer.read().decode(), sys.argv[1])
    engine.runAndWait()
