@echo off
rem A double click opens the referee. After a failure the window stays open, to be read.
cd /d "%~dp0"
if not exist run.py (
  echo Unzip the download first: right-click it and choose Extract All.
  pause
  exit /b 1
)
rem Without Python, "python" may be a stub that only opens the Store. So each name is tried out.
for %%p in ("py -3" "python") do (
  %%~p -c "import sys; sys.exit(sys.version_info < (3, 9))" >nul 2>&1 && (
    %%~p run.py app || pause
    exit /b
  )
)
echo Derby Referee needs Python 3.9 or newer. Get it from https://www.python.org/downloads/
echo Then double-click this file again.
pause
