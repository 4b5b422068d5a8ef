"""PLACEHOLDER"""

from jtdesk.ui.actions.action import Group

STATES: Group = ()
