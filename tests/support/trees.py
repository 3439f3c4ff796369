def plain_tree(holder):
    """Names, types and values as plain data that compares exactly, NaN and -0 included."""
    return [
        (
            node.name,
            node.types,
            repr([value.tolist() if hasattr(value, "dtype") else value for value in node.values]),
            plain_tree(node),
        )
        for node in holder.children
    ]
