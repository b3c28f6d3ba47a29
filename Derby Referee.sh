#!/bin/sh
# Linux file managers know a program by this ending. In GNOME's, right-click it and choose "Run as a Program".
exec sh "$(dirname "$0")/Derby Referee.command"
