#!/bin/sh
# Adds tarapp to this user's applications, and makes its files open with a double click.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages"

cat > "$data/mime/packages/tarapp.xml" <<END
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tarapp">
    <comment>tarapp matter, packet or backup</comment>
    <glob pattern="*.tarproj"/><glob pattern="*.tarpack"/><glob pattern="*.tarwork"/><glob pattern="*.tarback"/>
  </mime-type>
</mime-info>
END

cat > "$data/applications/tarapp.desktop" <<END
[Desktop Entry]
Type=Application
Name=tarapp
Comment=Technology-assisted review, offline
Exec="$here/tarapp" %f
Icon=$here/_internal/tarapp/resources/icons/tarapp.png
MimeType=application/x-tarapp;
Categories=Office;
END

update-mime-database "$data/mime"
if command -v update-desktop-database > /dev/null; then update-desktop-database "$data/applications"; fi
echo "tarapp's files now open with $here/tarapp."
