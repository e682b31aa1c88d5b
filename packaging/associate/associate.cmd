@echo off
rem Makes tarapp's files open with a double click, for this user. It needs no administrator.
set "classes=HKCU\Software\Classes"
reg add "%classes%\tarapp.file" /ve /d "tarapp matter, packet or backup" /f
reg add "%classes%\tarapp.file\DefaultIcon" /ve /d "%~dp0tarapp-window.exe,0" /f
reg add "%classes%\tarapp.file\shell\open\command" /ve /d "\"%~dp0tarapp-window.exe\" \"%%1\"" /f
for %%s in (tarproj tarpack tarwork tarback) do reg add "%classes%\.%%s" /ve /d tarapp.file /f
