"""PLACEHOLDER"""

from jtdesk.ui.actions.action import Group

CLIPBOARD: Group = ()
