(call_expression function: (field_expression argument: (_) @base field: (_) @name)) @call
(parameter_list (identifier) @parameter)
