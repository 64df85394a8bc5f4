#!/bin/sh
# Prints the code blocks of a manual page that open with these words. Usage: page_code.sh PAGE 'c forecast.c'
exec awk -v fence='```'"$2" '/^```/ { inside = $0 == fence; found += inside; next } inside; END { exit !found }' "$1"
