name: Softmax cup
operator_dirs: operators
operators: [softmax]
