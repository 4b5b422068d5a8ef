"""The diagram. One widget paints it from arrays, so no node or arc is a Qt object."""
