#!/bin/sh
# A double click on a Mac opens the referee. After a failure the window stays open, to be read.
cd "$(dirname "$0")" || exit
if python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null; then
  python3 run.py app && exit
else
  echo "Derby Referee needs Python 3.9 or newer. Get it from https://www.python.org/downloads/"
  echo "Then open this file again."
fi
read -r _
exit 1
