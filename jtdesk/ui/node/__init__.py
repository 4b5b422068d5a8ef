"""The Node panel: the selected node's names, states, roles and trends."""
