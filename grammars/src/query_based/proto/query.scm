(package (full_ident) @package)
(import path: (_) @import.library)

(message (message_name) @name (message_body) @body) @struct
(enum (enum_name) @name (enum_body) @body) @enum
(service (service_name) @name) @interface
(rpc (rpc_name) @name) @function

(rpc (message_or_enum_type) @of @local)
(field (type (message_or_enum_type) @of) (identifier) @field)
(oneof_field (type (message_or_enum_type) @of) (identifier) @field)
(map_field (type (message_or_enum_type) @of) (identifier) @field)
