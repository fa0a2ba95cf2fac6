#!/bin/sh
if grep -q '"command": *"[^"]*rm [^"]*NOTES\.md'; then
  echo "NOTES.md is not to be deleted. Tidy it instead." >&2
  exit 2
fi
