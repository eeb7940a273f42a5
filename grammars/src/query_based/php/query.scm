(namespace_definition name: (_) @package !body)
(namespace_use_declaration (namespace_name) @base
  body: (_ (namespace_use_clause . [(name) (qualified_name)] @import.item alias: (_)? @alias)))
(namespace_use_declaration (namespace_use_clause . [(name) (qualified_name)] @import.item alias: (_)? @alias))
[(require_expression [(string) @import.file (binary_expression right: (string) @import.file)])
 (require_once_expression [(string) @import.file (binary_expression right: (string) @import.file)])
 (include_expression [(string) @import.file (binary_expression right: (string) @import.file)])
 (include_once_expression [(string) @import.file (binary_expression right: (string) @import.file)])]

(namespace_definition name: (_) @name body: (_)) @module
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(anonymous_class) @object
(const_element . (name) @name) @constant
[(base_clause (_) @inherits) (class_interface_clause (_) @inherits)]
(use_declaration [(name) (qualified_name)] @inherits)

[(function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @of)
 (method_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @of)] @function
; Only a function that is defined without a condition exists from the start.
[(if_statement body: (_ (function_definition name: (_) @name @sequential) @function))
 (_ parameters: (_) body: (_ (function_definition name: (_) @name @sequential) @function))]

[(anonymous_function) (arrow_function)] @scope
(property_declaration type: (_) @of (property_element name: (_ (name) @field)))
(property_promotion_parameter type: (_) @of name: (_ (name) @field) @parameter)
(simple_parameter type: (_)? @of name: (_) @parameter)
(variadic_parameter name: (_) @parameter)
(assignment_expression left: (variable_name) @local right: (_) @value)
[(foreach_statement (_) (variable_name) @local) (pair (variable_name) @local)
 (list_literal (variable_name) @local) (catch_clause name: (_) @local)]

(function_call_expression function: [(name) (qualified_name)] @name) @call
[(member_call_expression object: (_) @base name: (name) @name)
 (nullsafe_member_call_expression object: (_) @base name: (name) @name)
 (scoped_call_expression scope: (_) @base name: (name) @name)] @call
(object_creation_expression . [(name) (qualified_name)] @name) @new
