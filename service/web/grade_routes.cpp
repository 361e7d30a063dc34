// The route for a team's own grades.
#include <nlohmann/json.hpp>

#include "service/web/routes.hpp"

namespace opjudge::service {

std::vector<Route> grade_routes() {
  return {{"GET /api/v1/grades", [](Site& site, const HttpRequest& request) {
             return json_response(site.grades.of(authenticate(site, request).name));
           }}};
}

}  // namespace opjudge::service
