(import_declaration (identifier) @import.all)

(class_declaration declaration_kind: "extension" name: (_) @name) @impl
(class_declaration declaration_kind: "struct" name: (_) @name) @struct
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration name: (_) @name) @class
(protocol_declaration name: (_) @name) @interface
(typealias_declaration "typealias" . (type_identifier) @name) @type
(inheritance_specifier inherits_from: (_) @inherits)

([(function_declaration "func" . _ @name) (protocol_function_declaration "func" . _ @name)] @function
  ; An operator is no named node, so that what follows it counts as next to `func` too.
  (#not-match? @name "^[({]|^[^`]*:"))
[(init_declaration "init" @name) (deinit_declaration "deinit" @name)] @function
(subscript_declaration "subscript" @name (computed_property) @body) @property
(property_declaration name: (_) @name computed_value: (_) @body) @property

[(statements) (lambda_literal) (for_statement) (if_statement) (while_statement) (switch_entry)
 (catch_block)] @scope
(type_parameter . (type_identifier) @generic)
(parameter (simple_identifier) @parameter . ":" [(user_type) (optional_type)]? @of)
(parameter external_name: (_) @label . (simple_identifier) @parameter)
[(lambda_parameter (simple_identifier) @local) (capture_list_item name: (_) @local value: (_))]
[(if_statement (pattern . (simple_identifier) @local .)) (guard_statement (pattern . (simple_identifier) @local .))]
(property_declaration name: (pattern (simple_identifier) @local) (type_annotation (_) @of) !computed_value)
(property_declaration name: (pattern (simple_identifier) @local) value: (_) @value)
(pattern (pattern . (simple_identifier) @local .))
(for_statement item: (pattern) @local)
(_ (value_binding_pattern) . bound_identifier: (_) @local)

(call_expression . (simple_identifier) @name (call_suffix . [(value_arguments "(") @labelled @arguments (lambda_literal)])) @call
(call_expression
  . (navigation_expression target: (_) @base suffix: (_ (simple_identifier) @name))
  (call_suffix . [(value_arguments "(") @labelled @arguments (lambda_literal)])) @call
(constructor_expression constructed_type: (user_type) @name (_ (value_arguments)? @labelled @arguments)) @new
; A closure after the arguments is one more.
(call_expression
  . [(simple_identifier) @name (navigation_expression suffix: (_ (simple_identifier) @name))]
  (call_suffix (value_arguments "(") (lambda_literal) @extra)) @call
(constructor_expression constructed_type: (user_type) @name (_ (lambda_literal) @extra)) @new
