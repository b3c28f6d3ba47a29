"""Draws what a camera sees of a table. Lengths are table millimetres: x right, y down, height up. Angles are degrees.

room = Room.random(seed, tilt=30, frame_wh=(1280, 720))
horses = PieceSet.random(seed, board_mm=420)
board = Flat(track.picture, xy=(0, 0), width=420, fold=2)
renderer = Renderer(room, view=[(-230, -160), (340, -160), (340, 160), (-230, 160)])
red = horses.stand("red", board.to_table(track.stalls["red"])[:2])
image = renderer.render(Scene(board, pieces=(red,), hands=(Hand(HandLook.random(seed), red.xy, (0, 600)),)))
foot_xy = renderer.camera.to_frame(board.to_table(track.stalls["red"]))
"""

from tools.simulator.render.camera import Camera
from tools.simulator.render.flats import Flat
from tools.simulator.render.hands import Hand, HandLook
from tools.simulator.render.people import Fan, Head
from tools.simulator.render.pieces import Figure, PieceSet, random_clutter
from tools.simulator.render.renderer import Renderer, Scene, Truth
from tools.simulator.render.room import Glare, Room, Shade
from tools.simulator.render.shake import Shake
from tools.simulator.render.shapes import SHAPES, Solid, folded_card

__all__ = [
    "SHAPES",
    "Camera",
    "Fan",
    "Figure",
    "Flat",
    "Glare",
    "Hand",
    "HandLook",
    "Head",
    "PieceSet",
    "Renderer",
    "Room",
    "Scene",
    "Shade",
    "Shake",
    "Solid",
    "Truth",
    "folded_card",
    "random_clutter",
]
