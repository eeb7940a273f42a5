(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration [(identifier) (scoped_identifier)] @import.all (asterisk))
(import_declaration (scoped_identifier) @import.item)

[(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @class
[(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @interface
(enum_declaration name: (_) @name) @enum
(object_creation_expression type: (_) @of (class_body) @object)
(enum_constant body: (_) @object)
(superclass (_) @inherits)
(super_interfaces (type_list (_) @inherits))
(extends_interfaces (type_list (_) @inherits))

(method_declaration type: (_) @of name: (_) @name parameters: (_) @parameters) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters) @function
[(compact_constructor_declaration name: (_) @name) (annotation_type_element_declaration name: (_) @name)] @function

[(block) (lambda_expression) (for_statement) (enhanced_for_statement) (catch_clause)
 (try_with_resources_statement) (switch_rule)] @scope
(type_parameter (type_identifier) @generic)
(field_declaration type: (_) @of declarator: (_ name: (_) @field))
(constant_declaration type: (_) @of declarator: (_ name: (_) @field))
(enum_constant name: (_) @field)
(formal_parameter type: (_) @of name: (_) @parameter)
(spread_parameter (variable_declarator name: (_) @parameter))
(local_variable_declaration
  type: (_) @_type declarator: (_ name: (_) @local value: (_) @value) (#eq? @_type "var"))
(local_variable_declaration type: (_) @of declarator: (_ name: (_) @local) (#not-eq? @of "var"))
[(enhanced_for_statement type: (_) @of name: (_) @local) (resource type: (_) @of name: (_) @local)]
(instanceof_expression right: (_) @of name: (_) @local)
[(catch_formal_parameter name: (_) @local) (lambda_expression parameters: (identifier) @local)]
[(inferred_parameters (identifier) @local) (type_pattern (identifier) @local)]
(record_pattern_component (identifier) @local)

(method_invocation object: (parenthesized_expression (cast_expression . type: (_) @base . value: (_))) name: (_) @name) @call
(method_invocation object: (_) @base name: (_) @name arguments: (_) @arguments) @call
(method_invocation !object name: (_) @name arguments: (_) @arguments) @call
(object_creation_expression type: (_) @name arguments: (_) @arguments) @new
(explicit_constructor_invocation constructor: (_) @name arguments: (_) @arguments) @call
(method_reference) @use
