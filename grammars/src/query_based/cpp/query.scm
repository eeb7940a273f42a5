(using_declaration "namespace" (_) @import.all)
(using_declaration (qualified_identifier) @import.item)
(namespace_alias_definition name: (_) @alias (_) @import.item)

(namespace_definition name: (_) @name) @module
(class_specifier name: (_) @name body: (_)) @class
(alias_declaration name: (_) @name type: (_) @of) @type
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @inherits)

(field_declaration declarator: [
  (function_declarator declarator: (_) @name parameters: (_) @parameters)
  (_ (function_declarator declarator: (_) @name parameters: (_) @parameters))]
  (#not-match? @name "^[(]")) @function
(function_definition declarator: (operator_cast) @name) @function
(function_definition declarator: (qualified_identifier name: (operator_cast)) @name) @function

[(lambda_expression) (for_range_loop) (catch_clause) (if_statement) (while_statement)] @scope
[(type_parameter_declaration (type_identifier) @generic) (optional_type_parameter_declaration name: (_) @generic)]
(field_declaration type: (_) @of declarator: [
  (field_identifier) (pointer_declarator declarator: [(field_identifier) (pointer_declarator declarator: (field_identifier))])
  (array_declarator) (reference_declarator (field_identifier))
  (function_declarator declarator: (parenthesized_declarator))] @field)
(optional_parameter_declaration type: (_) @of declarator: (_) @parameter)
(variadic_parameter_declaration declarator: (_) @parameter)
(for_range_loop type: (_) @of declarator: (_) @local)
[(structured_binding_declarator (identifier) @local) (lambda_capture_initializer left: (_) @local)]

(call_expression function: [(qualified_identifier) (template_function)] @name arguments: (_) @arguments) @call
(call_expression function: (field_expression argument: (_) @base field: (_) @name) arguments: (_) @arguments) @call
(new_expression type: (_) @name arguments: (_)? @arguments) @new
(qualified_identifier) @use
[(qualified_identifier name: (_) @ignore) (template_function name: (_) @ignore)]
