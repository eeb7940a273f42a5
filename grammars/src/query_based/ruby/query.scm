(call !receiver method: (_) @_name arguments: (_ . (string . (string_content) @import.file .))
  (#eq? @_name "require_relative"))
(call !receiver method: (_) @_name arguments: (_ (string . (string_content) @import.library .) .)
  (#any-of? @_name "require" "autoload"))

; A module holds methods as a class does, and is mixed in like a trait.
(module name: (_) @name) @trait
(class name: (_) @name) @class
(singleton_class) @statics
(superclass (_) @inherits)
(call !receiver method: (_) @_name arguments: (_ (_) @inherits) (#eq? @_name "include"))
(call !receiver method: (_) @_name arguments: (_ (_) @prepends) (#eq? @_name "prepend"))
(assignment left: (constant) @name) @constant

(method name: (_) @name "end"? @body) @function
(singleton_method object: (self) @static name: (_) @name "end"? @body) @function
(singleton_method object: (constant) @static name: (_) @name "end"? @body) @function

[(block) (do_block) (lambda)] @scope
[(method_parameters (identifier) @parameter) (optional_parameter name: (_) @parameter)
 (keyword_parameter name: (_) @parameter) (splat_parameter name: (_) @parameter)
 (hash_splat_parameter name: (_) @parameter) (block_parameter name: (_) @parameter)]
(assignment left: (identifier) @local right: (_) @value)
[(operator_assignment left: (identifier) @local) (left_assignment_list (identifier) @local)
 (block_parameters (identifier) @local) (lambda_parameters (identifier) @local)
 (destructured_parameter (identifier) @local) (exception_variable (identifier) @local)
 (for pattern: (identifier) @local) (rest_assignment (identifier) @local)
 (in_clause pattern: (identifier) @local) (array_pattern (identifier) @local) (as_pattern name: (_) @local)
 (keyword_pattern key: (_) @local !value) (keyword_pattern value: (identifier) @local)]
; These make methods that hide a base's, and have no symbol.
(call !receiver method: (_) @_name arguments: (_ (simple_symbol) @field)
  (#any-of? @_name "attr" "attr_accessor" "attr_reader"))
(call !receiver method: (_) @_name arguments: (_ . (simple_symbol) @field)
  (#any-of? @_name "alias_method" "define_method"))
(alias name: (_) @field)

(call receiver: [(constant) (scope_resolution)] @name method: (_) @_name (#eq? @_name "new")) @new
(call receiver: (_) @base method: (_) @name (#not-eq? @name "new")) @call
(assignment left: (call method: (_) @name @assigned) @call)
(call !receiver method: (identifier) @name) @call
(identifier) @bare
[(call method: (_) @ignore) (alias (_) @ignore) (setter (_) @ignore)]

; A block may run on another object. In the body of a class, as a callback, it most often does.
[(class body: (_ (call !receiver block: (_) @receiver @value)))
 (module body: (_ (call !receiver block: (_) @receiver @value)))]
(call block: (_) @receiver) @taker
(call method: (_) @_name arguments: (_ (block_argument))
  (#match? @_name "^(instance|class|module)_(eval|exec)$|^define_(singleton_)?method$")) @runs @of
