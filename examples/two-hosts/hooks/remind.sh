#!/bin/sh
echo "Never guess how long a text is: count its words."
