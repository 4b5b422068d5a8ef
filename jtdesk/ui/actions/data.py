"""PLACEHOLDER"""

from jtdesk.ui.actions.action import Group

DATA: Group = ()
