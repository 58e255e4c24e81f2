# Defines tp::executor and tp::executor_static, for the build tree and for the installed package alike.
function(tp_executor_import_targets library_dir include_dir shared_name soname static_dependencies)
  add_library(tp::executor SHARED IMPORTED)
  set_target_properties(
    tp::executor
    PROPERTIES IMPORTED_LOCATION "${library_dir}/${shared_name}"
               IMPORTED_SONAME "${soname}")

  add_library(tp::executor_static STATIC IMPORTED)
  set_target_properties(
    tp::executor_static
    PROPERTIES IMPORTED_LOCATION "${library_dir}/libtp_executor.a"
               INTERFACE_LINK_LIBRARIES "${static_dependencies}")

  # As system headers they would escape the compiler's warnings, in this project's own tests too.
  set_target_properties(
    tp::executor tp::executor_static
    PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${include_dir}"
               SYSTEM FALSE)
endfunction()
