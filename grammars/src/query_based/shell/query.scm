; Of a path that starts with a variable, the rest is sought from the script's folder upwards.
(command name: (_) @_name . argument: [
  (word) @import.file (raw_string) @import.file
  (string (string_content) @import.file .) (concatenation (word) @import.file .)]
  (#any-of? @_name "source" "."))

(function_definition name: (_) @name @sequential) @function
(command name: (command_name (word) @name)) @call
