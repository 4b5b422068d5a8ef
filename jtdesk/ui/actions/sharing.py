"""PLACEHOLDER"""

from jtdesk.ui.actions.action import Group

SHARING: Group = ()
