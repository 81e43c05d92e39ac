"""The Gazebo node: a robot in Gazebo with a stand-in for Nav2, where there is no ROS install."""

from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import ScoaNode, main
from scoa_ros.nodes.stage import Stage
from scoa_ros.sim.gazebo.body import GazeboBody
from scoa_ros.sim.gazebo.session import Session
from scoa_ros.sim.gazebo.world import setting_of


class GazeboNode(ScoaNode):
    def __init__(self) -> None:
        super().__init__("scoa_gazebo")
        settings = self.read_parameters(parameters.Gazebo)
        place, start, episode = setting_of(
            settings.world, parameters.pose_in(settings.start), settings.house, settings.hidden
        )
        self._session = Session(place, start)
        try:
            body = GazeboBody(self._session)
        except BaseException:
            self._session.close()
            raise
        stage = Stage(self, body, body.photograph, episode, person=settings.person, shutter=3)
        stage.stand_in_for_nav2(pace=0)

    def destroy_node(self) -> None:
        self._session.close()
        super().destroy_node()


def run() -> None:
    main(GazeboNode)


if __name__ == "__main__":
    run()
