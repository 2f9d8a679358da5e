"""VGDL's sprite classes: each one's behaviour, defaults and parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fairtick_games.vgdl.engine.codes import Action, Behaviour

# A parameter's word, and the field of `SpriteType` that it fills. The loader itself reads those
# whose field starts with an underscore, and "_" is for what makes no difference here.
COMMON_PARAMETERS = {
    "speed": "speed",
    "cooldown": "cooldown",
    "orientation": "facing",
    "is_oriented": "oriented",
    "rotateInPlace": "rotate_in_place",
    "stationary": "stationary",
    "is_static": "static",
    "only_active": "only_active",
    "timeToLive": "time_to_live",
    "healthPoints": "health",
    "maxHealthPoints": "max_health",
    "limitHealthPoints": "health_limit",
    "portal": "_portal",
    "is_npc": "_npc",
    "hidden": "hidden",
    "physicstype": "_physics",
    "mass": "mass",
    "gravity": "gravity",
    "friction": "friction",
    "max_speed": "max_speed",
    "jump_strength": "jump_strength",
    "solid": "solid",
    "wMult": "width",
    "hMult": "height",
    "singleton": "_singleton",
    "color": "_color",
    "shrinkfactor": "_scale",
    "invisible": "_invisible",
    **dict.fromkeys(("img", "autotiling", "randomtiling", "frameRate", "draw_arrow"), "_"),
}


@dataclass(frozen=True)
class SpriteClass:
    defaults: Mapping[str, Any] = field(default_factory=dict)
    parameters: Mapping[str, str] = field(default_factory=lambda: COMMON_PARAMETERS)

    def like(self, takes: Mapping[str, str | None] | None = None, **defaults: Any) -> "SpriteClass":
        """A class with further parameters and defaults. A parameter set to None loses its use."""
        parameters = {word: name or "_" for word, name in (takes or {}).items()}
        return SpriteClass({**self.defaults, **defaults}, {**self.parameters, **parameters})


def _actions(names: str) -> tuple[Action, ...]:
    return tuple(Action[name] for name in names.split())


_RIGHT = (1, 0)
# "_subject" takes one type and "subjects" a list; the class cannot work without them.
_ONE, _SEVERAL = {"stype": "_subject"}, {"stype": "subjects"}

_passive = SpriteClass().like(behaviour=Behaviour.DRIFT)
_immovable = _passive.like(static=True)
_door = _immovable.like(_portal=True)
_resource = _passive.like(
    {"limit": "resource_limit", "value": "value"}, resource=True, resource_limit=2
)
_missile = _passive.like(speed=1, oriented=True)
_flicker = _passive.like({"limit": "limit"}, behaviour=Behaviour.FLICKER)
_spawner = _immovable.like(
    {**_ONE, "prob": "probability", "total": "total", "spawnorientation": "spawn_facing"},
    behaviour=Behaviour.SPAWNER,
)
_bomber = _spawner.like(static=False, _npc=True, oriented=True, facing=_RIGHT)
_npc = _passive.like({"cons": "repeats"}, behaviour=Behaviour.WANDERER, speed=1, _npc=True)
_chaser = _npc.like(
    {**_ONE, "fleeing": "fleeing", "maxDistance": "max_distance"}, behaviour=Behaviour.CHASER
)
_alternate = _npc.like(
    {"stype1": "subjects", "stype2": None, "fleeing": None}, behaviour=Behaviour.ALTERNATE_CHASER
)
_hunter = _alternate.like({"randomTarget": "random_target"}, behaviour=Behaviour.PATH_HUNTER)
_walker = _passive.like(
    {"airsteering": "air_steering"}, behaviour=Behaviour.WALKER, speed=5, max_speed=5, oriented=True
)

_avatar = _passive.like(
    {"alternate_keys": None},
    behaviour=Behaviour.MOVING_AVATAR,
    speed=1,
    actions=_actions("LEFT RIGHT DOWN UP"),
)
_oriented = _avatar.like(
    behaviour=Behaviour.ORIENTED_AVATAR, oriented=True, facing=_RIGHT, rotate_in_place=True
)
_ARMED = {**_SEVERAL, "ammo": "ammo"}
_SHOOTING = _actions("USE LEFT RIGHT DOWN UP")
_ongoing = _oriented.like(behaviour=Behaviour.ONGOING_AVATAR)
_platformer = _avatar.like(
    {"ground_speedup_factor": "ground_speedup", "air_slowdown_factor": "air_slowdown"},
    behaviour=Behaviour.PLATFORMER_AVATAR,
    actions=_actions("LEFT RIGHT USE"),
    jump_strength=10,
    max_speed=30,
)
_steered = _oriented.like({"angle_diff": "turn_angle"}, speed=0, turn_angle=0.15)
_lander = _steered.like(behaviour=Behaviour.LANDER_AVATAR, speed=5, facing=(0, 0), turn_angle=0.3)

SPRITE_CLASSES = {
    "Immovable": _immovable,
    "Door": _door,
    "Portal": _door.like({"stype": "exit_type"}),
    "Conveyor": _immovable.like(oriented=True),
    "Passive": _passive,
    "SpriteProducer": _passive,
    "Resource": _resource,
    "ResourcePack": _resource.like({"limit": None}, static=True, resource_limit=0),
    "Missile": _missile,
    "ErraticMissile": _missile,
    "RandomMissile": _missile.like(behaviour=Behaviour.RANDOM_MISSILE, facing=(-1, -1)),
    "Flicker": _flicker,
    "OrientedFlicker": _flicker.like(oriented=True),
    "Spreader": _flicker.like({**_ONE, "spreadprob": "probability"}, behaviour=Behaviour.SPREADER),
    "SpawnPoint": _spawner,
    "Bomber": _bomber,
    "RandomBomber": _bomber.like(behaviour=Behaviour.RANDOM_BOMBER, speed=1),
    "BomberRandomMissile": _bomber.like(
        {"stype": None, "stypeMissile": "subjects"}, behaviour=Behaviour.RANDOM_MISSILE_BOMBER
    ),
    "SpawnPointMultiSprite": _bomber.like(
        {"stype": None, "stypes": "subjects"}, behaviour=Behaviour.MULTI_SPAWNER, static=True
    ),
    "RandomNPC": _npc,
    "RandomInertial": _npc.like(oriented=True, _physics="CONT"),
    "Chaser": _chaser,
    "Fleeing": _chaser.like(fleeing=True),
    "LOSChaser": _chaser.like(behaviour=Behaviour.SIGHT_CHASER),
    "PathChaser": _chaser.like(behaviour=Behaviour.PATH_CHASER),
    "AlternateChaser": _alternate,
    "RandomAltChaser": _alternate.like({"epsilon": "epsilon"}, draws_epsilon=True),
    "PathAltChaser": _hunter,
    "RandomPathAltChaser": _hunter.like({"epsilon": "epsilon"}, draws_epsilon=True),
    "Walker": _walker,
    "WalkerJumper": _walker.like(
        {"probability": "probability"},
        behaviour=Behaviour.WALKER_JUMPER,
        probability=0.1,
        jump_strength=1,
    ),
    "MovingAvatar": _avatar,
    "HorizontalAvatar": _avatar.like(actions=_actions("LEFT RIGHT")),
    "VerticalAvatar": _avatar.like(actions=_actions("UP DOWN")),
    "NullAvatar": _avatar.like(behaviour=Behaviour.NULL_AVATAR, actions=_actions("NIL")),
    "FlakAvatar": _avatar.like(
        {**_ONE, "ammo": "ammo", "minAmmo": "min_ammo", "ammoCost": "ammo_cost"},
        behaviour=Behaviour.FLAK_AVATAR,
        actions=_actions("USE LEFT RIGHT"),
    ),
    "OrientedAvatar": _oriented,
    "ShootAvatar": _oriented.like(_ARMED, actions=_SHOOTING),
    "ShootOnlyAvatar": _oriented.like(
        _ARMED, behaviour=Behaviour.SHOOT_ONLY_AVATAR, actions=_actions("LEFT UP RIGHT DOWN USE")
    ),
    "MissileAvatar": _oriented.like(behaviour=Behaviour.MISSILE_AVATAR),
    "OngoingAvatar": _ongoing,
    "OngoingShootAvatar": _ongoing.like(_ARMED, actions=_SHOOTING),
    "OngoingTurningAvatar": _ongoing.like(
        {"spawnBehind": "_subject"}, behaviour=Behaviour.TURNING_AVATAR
    ),
    "PlatformerAvatar": _platformer,
    "WizardAvatar": _platformer.like(
        _SEVERAL, behaviour=Behaviour.WIZARD_AVATAR, actions=_actions("LEFT RIGHT USE UP"), speed=0
    ),
    "BirdAvatar": _oriented.like(
        behaviour=Behaviour.BIRD_AVATAR, actions=_actions("USE"), jump_strength=10
    ),
    "LanderAvatar": _lander,
    "SpaceshipAvatar": _lander.like(
        _ARMED, behaviour=Behaviour.SPACESHIP_AVATAR, actions=_SHOOTING
    ),
    "CarAvatar": _steered.like(behaviour=Behaviour.CAR_AVATAR),
    "AimedAvatar": _steered.like(
        _ARMED, behaviour=Behaviour.AIMED_AVATAR, actions=_actions("USE DOWN UP"), stationary=True
    ),
}
