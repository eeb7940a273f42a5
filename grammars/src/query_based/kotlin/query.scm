(package_header (qualified_identifier) @package)
(import (qualified_identifier) @import.all "*")
(import (qualified_identifier) @import.item (identifier)? @alias)

(class_declaration "interface" name: (_) @name) @interface
(class_declaration name: (_) @name (enum_class_body)) @enum
[(class_declaration name: (_) @name) (object_declaration name: (_) @name)] @class
(type_alias type: (_) @name (user_type)? @of) @type
[(object_literal) (enum_entry (class_body))] @object
(companion_object) @statics
(delegation_specifier [(user_type) @inherits (_ . (user_type) @inherits)])

(function_declaration [(user_type) (nullable_type)] @owner . name: (_) @name) @function
(function_declaration name: (_) @name (function_value_parameters) @parameters) @function
(function_declaration name: (_) @name (function_value_parameters) . [(user_type) (nullable_type)] @of) @function
(function_declaration name: (_) @name (function_body) @body) @function
(secondary_constructor "constructor" @name (function_value_parameters) @parameters @body) @function

[(block) (lambda_literal) (anonymous_function) (function_type) (for_statement) (catch_block)
 (when_expression) (setter)] @scope
(type_parameter (identifier) @generic)
(class_parameter (identifier) @field . (_) @of)
(enum_entry (identifier) @field)
(parameter (identifier) @parameter . (_) @of)
(property_declaration (variable_declaration (identifier) @local .) . (call_expression) @value)
(variable_declaration (identifier) @local . (_)? @of)
(catch_block (identifier) @local)

(call_expression
  . [(identifier) @name (navigation_expression . (_) @base (identifier) @name .)]
  (value_arguments)? @arguments (annotated_lambda)? @extra) @call
; A lambda after the arguments is read as a second call.
(call_expression
  . (call_expression . [(identifier) @name (navigation_expression (identifier) @name .)]) @call
  . (annotated_lambda) @extra)

; The function that takes a lambda may run it on another receiver, and so may its declared type.
(call_expression
  . (navigation_expression . (_) @value (identifier) @_name .) (annotated_lambda (lambda_literal) @receiver)
  (#any-of? @_name "apply" "run" "runCatching"))
(call_expression
  . (call_expression . (identifier) @_name (value_arguments . (_) @value .))
  . (annotated_lambda (lambda_literal) @receiver) (#eq? @_name "with"))
(call_expression . (call_expression) @taker . (annotated_lambda (lambda_literal) @receiver))
(call_expression
  [(annotated_lambda (lambda_literal) @receiver) (value_arguments (_ (lambda_literal) @receiver))]) @taker
(property_declaration (variable_declaration (identifier) . (_) @_type) (lambda_literal) @receiver
  (#match? @_type "[.][(]|^[^(]*$"))
[(function_body (lambda_literal) @receiver) (return_expression (lambda_literal) @receiver)
 (assignment (lambda_literal) @receiver)]
(function_type (_) @of . (function_type_parameters)) @runs
(function_type) @runs
