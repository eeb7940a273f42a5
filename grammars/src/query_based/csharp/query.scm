(file_scoped_namespace_declaration name: (_) @package)
(using_directive name: (_) @alias (_) @import.item)
(using_directive !name (_) @import.all)

(namespace_declaration name: (_) @name) @module
[(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name parameters: (_) @body) @type
(base_list [(identifier) (qualified_name) (generic_name)] @inherits)
(primary_constructor_base_type type: (_) @inherits)

(method_declaration returns: (_) @of name: (_) @name parameters: (_) @parameters) @function
(local_function_statement type: (_) @of name: (_) @name parameters: (_) @parameters) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters) @function
(destructor_declaration "~" @name) @function
(operator_declaration operator: _ @name parameters: (_) @parameters) @function
(indexer_declaration "this" @name parameters: (_) @parameters @body) @property
(property_declaration type: (_) @of name: (_) @name [(accessor_list) (arrow_expression_clause)] @body) @property

[(block) (lambda_expression) (anonymous_method_expression) (for_statement) (foreach_statement)
 (using_statement) (catch_clause) (switch_section) (switch_expression_arm) (query_expression)] @scope
(type_parameter name: (_) @generic)
(parameter type: (_)? @of name: (_) @parameter)
(parameter_list name: (_) @parameter)
(variable_declaration type: (implicit_type) (variable_declarator name: (_) @local (_) @value .))
(variable_declaration type: (_) @of (variable_declarator name: (_) @local) (#not-eq? @of "var"))
[(foreach_statement type: (_) @of left: (identifier) @local) (catch_declaration type: (_) @of name: (_) @local)]
[(declaration_pattern type: (_) @of name: (_) @local) (declaration_expression type: (_) @of name: (_) @local)]
[(implicit_parameter) @local (parenthesized_variable_designation name: (_) @local) (from_clause name: (_) @local)]
[(recursive_pattern name: (_) @local) (var_pattern name: (_) @local)]
[(let_clause . (identifier) @local) (join_into_clause (identifier) @local)]

(invocation_expression function: [(identifier) (generic_name)] @name arguments: (_) @arguments) @call
(invocation_expression function: (member_access_expression
  expression: (parenthesized_expression
    [(cast_expression type: (_) @base) (as_expression right: (_) @base) (object_creation_expression) @base])
  name: (_) @name)) @call
(invocation_expression
  function: (member_access_expression expression: _ @base name: (_) @name) arguments: (_) @arguments) @call
(conditional_access_expression condition: (_) @base
  (invocation_expression function: (member_binding_expression name: (_) @name) arguments: (_) @arguments)) @call
(object_creation_expression type: (_) @name arguments: (_)? @arguments) @new
(constructor_initializer ["base" "this"] @name (argument_list) @arguments) @call
(argument . (identifier) @use .)
