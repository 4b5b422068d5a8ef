<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-jtdesk">
    <comment>jtdesk model</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="jtdesk"/>
    <glob pattern="*.jtdesk"/>
  </mime-type>
</mime-info>
