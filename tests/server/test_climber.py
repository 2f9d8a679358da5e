import random

import pytest

from fairtick_server.tuning.climber import climb


def run(fitness_of, generations, legs=14):
    asked = []

    def evaluate(generation, genomes):
        asked.append(genomes)
        return list(map(fitness_of, genomes))

    return list(climb(legs, generations, evaluate, random.Random(1))), asked


def test_it_starts_from_the_constant_genomes_and_climbs():
    target = "12312312312312"
    incumbents, asked = run(lambda genome: (sum(map(str.__ne__, genome, target)), 0), 150)
    assert asked[0][:3] == ["1" * 14, "2" * 14, "3" * 14]
    assert [len(genomes) for genomes in asked[:3]] == [10, 9, 9]
    assert incumbents[-1] == (target, (0, 0))


def test_only_a_genome_that_dominates_takes_over():
    incumbents, _ = run(lambda genome: (genome.count("1"), -genome.count("1")), 5)
    assert {each.genome for each in incumbents} == {"1" * 14}


def test_a_genome_with_a_failed_game_never_stays_ahead():
    incumbents, _ = run(lambda genome: None if "1" in genome else (9, 9), 3)
    assert incumbents[-1] == ("2" * 14, (9, 9))


def test_a_mutant_differs_in_a_fifth_of_its_genes():
    _, asked = run(lambda genome: (0, 0), 2, legs=2000)
    kept = [genome.count("1") / 2000 for genome in asked[1]]
    assert kept == pytest.approx([0.8] * 4 + [1 / 3] * 5, abs=0.04)
