"""The pages of the manual, which ship with jtdesk as `jtdesk.docs`."""
