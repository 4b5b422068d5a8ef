"""PLACEHOLDER"""

from jtdesk.ui.actions.action import Group

DIAGNOSIS: Group = ()
ROLES: Group = ()
