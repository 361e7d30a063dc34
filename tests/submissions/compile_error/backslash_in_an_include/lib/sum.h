// Only Windows finds this file.
