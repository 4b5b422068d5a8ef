"""PLACEHOLDER"""

from jtdesk.ui.actions.action import Group

DRAWING: Group = ()
SHOWING: Group = ()
