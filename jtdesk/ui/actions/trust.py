"""PLACEHOLDER"""

from jtdesk.ui.actions.action import Group

TRUST: Group = ()
