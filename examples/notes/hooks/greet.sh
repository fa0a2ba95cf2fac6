#!/bin/sh
echo "Notes live in NOTES.md, one to a line."
