#!/usr/bin/env bash
# Fails when the committed contract is not the one that the sources declare.
exec ./{{tool}} contract in {{built}} committed {{committed}} label {{label}}
