"""What is wrong or doubtful in a model. `catalogue` lists the checks."""
